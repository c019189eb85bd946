(* The settings of a new pseudo-terminal. *)
open Unix

let show io =
  Printf.printf "%b %b %b %b %b %d %d %C %C %d %d %C\n" io.c_icrnl io.c_ixoff io.c_opost io.c_icanon
    io.c_echo io.c_obaud io.c_cstopb io.c_vintr io.c_veof io.c_vmin io.c_vtime io.c_vstop

let () =
  let terminal = openfile "/dev/ptmx" [ O_RDWR; O_NOCTTY ] 0 in
  let usual = tcgetattr terminal in
  Printf.printf "%b %d\n" (isatty terminal) usual.c_csize;
  show usual;
  tcsetattr terminal TCSANOW
    { usual with c_ixoff = true; c_icanon = false; c_echo = false; c_obaud = 9600; c_ibaud = 9600;
      c_cstopb = 2; c_vintr = 'q'; c_vtime = 7 };
  show (tcgetattr terminal);
  tcdrain terminal;
  tcflush terminal TCIOFLUSH;
  tcflow terminal TCOON;
  List.iter
    (fun io ->
      try tcsetattr terminal TCSADRAIN io with failure -> print_endline (Printexc.to_string failure))
    [ { usual with c_obaud = 7 }; { usual with c_csize = 9 }; { usual with c_cstopb = 0 } ]
