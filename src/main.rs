//! The `mlc` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let options = mlc::driver::Options::from_command_line(std::env::args_os());
    std::process::exit(mlc::driver::run(&options));
}
