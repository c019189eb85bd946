//! The system and CPU to compile for, and machine code for them.

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;
use inkwell::targets::{
    self, CodeModel, InitializationConfig, RelocMode, TargetMachine, TargetTriple,
};
use itertools::Itertools;
use std::ffi::CStr;
use std::io::Read;
use std::sync::Once;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Architecture {
    X86_64,
    AArch64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum System {
    Linux,
    MacOs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Platform {
    architecture: Architecture,
    system: System,
}

impl Platform {
    /// Accepts the spellings of gcc, clang and rustc.
    fn parse(triple: &str) -> Option<Self> {
        let parts: Vec<&str> = triple.split('-').collect();
        let architecture = match parts[0] {
            "x86_64" | "amd64" => Architecture::X86_64,
            "aarch64" | "arm64" => Architecture::AArch64,
            _ => return None,
        };
        let system = match parts[1..] {
            [.., "linux", "gnu"] | [.., "linux"] | [] => System::Linux,
            ["apple", name] if name.starts_with("darwin") || name.starts_with("macos") => {
                System::MacOs
            }
            _ => return None,
        };
        Some(Self { architecture, system })
    }

    fn triple(self) -> String {
        let architecture = match (self.architecture, self.system) {
            (Architecture::X86_64, _) => "x86_64",
            (Architecture::AArch64, System::MacOs) => "arm64",
            (Architecture::AArch64, _) => "aarch64",
        };
        let system = match self.system {
            System::Linux => "linux-gnu",
            System::MacOs => "apple-macosx13.0.0",
        };
        format!("{architecture}-{system}")
    }

    /// The oldest CPU that the platform runs on.
    fn baseline_cpu(self) -> &'static str {
        match (self.architecture, self.system) {
            (Architecture::X86_64, _) => "x86-64",
            (Architecture::AArch64, System::MacOs) => "apple-m1",
            (Architecture::AArch64, _) => "generic",
        }
    }

    /// The baseline x86-64 has the habits of processors from 2011, which slow today's down.
    fn baseline_tuning(self) -> &'static str {
        match self.architecture {
            Architecture::X86_64 => "-idivq-to-divl,-slow-3ops-lea",
            Architecture::AArch64 => "",
        }
    }
}

/// The vector instructions that one copy of a function uses.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum VectorSet {
    Neon,
    Avx2,
    Avx512,
}

impl VectorSet {
    /// The least that `mlc_vector_level` must say for such code to run.
    pub fn level(self) -> i64 {
        if self == Self::Avx512 { 2 } else { 1 }
    }

    pub fn words_in_a_register(self) -> u32 {
        match self {
            Self::Neon => 2,
            Self::Avx2 => 4,
            Self::Avx512 => 8,
        }
    }
}

pub struct Target {
    platform: Platform,
    is_host: bool,
    cpu: String,
    features: String,
}

impl Target {
    /// By default, the system that mlc runs on and its baseline CPU.
    pub fn new(triple: Option<&str>, cpu: Option<&str>) -> Result<Self, String> {
        let host = env!("MLC_HOST_TRIPLE");
        let triple = triple.unwrap_or(host);
        let platform = Platform::parse(triple).ok_or_else(|| {
            format!(
                "`{triple}` is not a target of mlc: choose x86_64-linux-gnu, aarch64-linux-gnu \
                 or arm64-apple-darwin"
            )
        })?;
        let is_host = Platform::parse(host) == Some(platform);
        let is_named = cpu.is_some_and(|name| name != "native");
        let (cpu, features) = match cpu {
            Some("native") if !is_host => {
                return Err(format!("`--cpu native` means this machine, which is not {triple}"));
            }
            Some("native") => (
                TargetMachine::get_host_cpu_name().to_string(),
                TargetMachine::get_host_cpu_features().to_string(),
            ),
            Some(name) => (name.to_string(), String::new()),
            None => (platform.baseline_cpu().to_string(), platform.baseline_tuning().to_string()),
        };

        let components = InitializationConfig::default();
        match platform.architecture {
            Architecture::X86_64 => targets::Target::initialize_x86(&components),
            Architecture::AArch64 => targets::Target::initialize_aarch64(&components),
        }
        let target = Self { platform, is_host, cpu, features };
        // LLVM's only way to refuse a CPU is to complain on standard error.
        if is_named && let Ok(mut complaints) = gag::BufferRedirect::stderr() {
            target.machine(0);
            if complaints.read_exact(&mut [0]).is_ok() {
                let (cpu, triple) = (target.cpu, platform.triple());
                return Err(format!(
                    "`{cpu}` is not a CPU of {triple}; `llc -mcpu=help` lists them"
                ));
            }
        }
        Ok(target)
    }

    /// A code generator, which only one thread may use.
    pub(super) fn machine(&self, level: u8) -> TargetMachine {
        let level = match level {
            0 => OptimizationLevel::None,
            1 => OptimizationLevel::Less,
            2 => OptimizationLevel::Default,
            _ => OptimizationLevel::Aggressive,
        };
        let triple = TargetMachine::normalize_triple(&TargetTriple::create(&self.triple()));
        let (cpu, features) = (&self.cpu, &self.features);
        targets::Target::from_triple(&triple)
            .expect("the target has been initialised")
            .create_target_machine(&triple, cpu, features, level, RelocMode::PIC, CodeModel::Small)
            .expect("the target has a code generator")
    }

    /// The triple as the names of cross compilers spell it.
    pub fn triple(&self) -> String {
        self.platform.triple()
    }

    pub fn is_host(&self) -> bool {
        self.is_host
    }

    pub fn is_x86(&self) -> bool {
        self.platform.architecture == Architecture::X86_64
    }

    /// Whether the CPU has no instruction for `floor`.
    pub fn lacks_rounding(&self) -> bool {
        self.cpu == "x86-64"
    }

    /// The copies that vector code needs, widest first. `--cpu native` says which one will run.
    pub fn vector_sets(&self) -> &'static [VectorSet] {
        let features = &self.features;
        if !self.is_x86() {
            &[VectorSet::Neon]
        } else if features.contains("+avx512vbmi2") {
            &[VectorSet::Avx512]
        } else if features.contains("-avx512vbmi2") {
            &[VectorSet::Avx2]
        } else {
            &[VectorSet::Avx512, VectorSet::Avx2]
        }
    }

    /// LLVM's `target-features` for a function that may use a set.
    pub fn features_with(&self, set: VectorSet) -> String {
        const AVX2: &str = "+avx2,+bmi,+bmi2,+popcnt";
        let more: &[_] = match set {
            VectorSet::Neon => &["+neon"],
            VectorSet::Avx2 => &[AVX2],
            VectorSet::Avx512 => &[AVX2, "+avx512bw,+avx512dq,+avx512vl"],
        };
        let usual = &self.features;
        [usual.as_str()].iter().chain(more).filter(|it| !it.is_empty()).join(",")
    }

    /// What starts a comment in assembly.
    pub fn comment(&self) -> &'static str {
        if self.is_x86() { "#" } else { "//" }
    }

    pub fn is_apple(&self) -> bool {
        self.platform.system == System::MacOs
    }
}

/// Settings that LLVM offers only on its command line.
pub(super) fn set_llvm_options(is_large: bool, explains: bool) {
    const OPTIONS: &[&CStr] = &[
        c"mlc",
        // A few comparisons are predicted better than one indirect jump: 19% on a bytecode matcher.
        c"-min-jump-table-entries=16",
        // Lays out branchy loops with fewer jumps, by about 4%. Its time grows fast with a function.
        c"-enable-ext-tsp-block-placement",
        // Pairing scalars that barely gain from it stalls on the stores before: 5% on a ray tracer.
        c"-slp-threshold=3",
        // A taken branch costs as much as several instructions, so short loops gain from unrolling,
        // even those with a second exit: 10 to 40% on an insertion sort and on tables.
        c"-partial-unrolling-threshold=100",
        c"-unroll-runtime-multi-exit",
        // Speed then depends less on whatever is linked before the code: 2% on average, 8% on tak.
        c"-align-all-functions=6",
        c"-x86-experimental-pref-innermost-loop-alignment=5",
        // A stack map takes a frame to have one size, which pushing arguments would change.
        c"-no-x86-call-frame-opt",
        // This selector writes no stack maps.
        c"-aarch64-enable-global-isel-at-O=-1",
    ];
    let most_blocks = match is_large {
        true => c"-ext-tsp-block-placement-max-blocks=150",
        false => c"-ext-tsp-block-placement-max-blocks=1000",
    };
    let remarks = if explains { super::remarks::OPTIONS } else { &[] };
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let arguments: Vec<_> = OPTIONS
            .iter()
            .chain([&most_blocks])
            .chain(remarks)
            .map(|option| option.as_ptr())
            .collect();
        // SAFETY: the arguments are that many C strings, and nothing else parses LLVM's options.
        unsafe {
            LLVMParseCommandLineOptions(
                arguments.len() as i32,
                arguments.as_ptr(),
                std::ptr::null(),
            )
        }
    });
}

pub fn llvm_version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}
