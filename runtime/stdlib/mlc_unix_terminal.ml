(* Unix's terminals. C sees their settings as numbers, in the order of the fields. *)

open Mlc_unix
open Mlc_call

type terminal_io = {
  mutable c_ignbrk : bool;
  mutable c_brkint : bool;
  mutable c_ignpar : bool;
  mutable c_parmrk : bool;
  mutable c_inpck : bool;
  mutable c_istrip : bool;
  mutable c_inlcr : bool;
  mutable c_igncr : bool;
  mutable c_icrnl : bool;
  mutable c_ixon : bool;
  mutable c_ixoff : bool;
  mutable c_opost : bool;
  mutable c_obaud : int;
  mutable c_ibaud : int;
  mutable c_csize : int;
  mutable c_cstopb : int;
  mutable c_cread : bool;
  mutable c_parenb : bool;
  mutable c_parodd : bool;
  mutable c_hupcl : bool;
  mutable c_clocal : bool;
  mutable c_isig : bool;
  mutable c_icanon : bool;
  mutable c_noflsh : bool;
  mutable c_echo : bool;
  mutable c_echoe : bool;
  mutable c_echok : bool;
  mutable c_echonl : bool;
  mutable c_vintr : char;
  mutable c_vquit : char;
  mutable c_verase : char;
  mutable c_vkill : char;
  mutable c_veof : char;
  mutable c_veol : char;
  mutable c_vmin : int;
  mutable c_vtime : int;
  mutable c_vstart : char;
  mutable c_vstop : char;
}

type setattr_when = TCSANOW | TCSADRAIN | TCSAFLUSH
type flush_queue = TCIFLUSH | TCOFLUSH | TCIOFLUSH
type flow_action = TCOOFF | TCOON | TCIOFF | TCION

open struct
  external get_settings : file_descr -> reply = "mlc_unix_get_terminal"
  external set_settings : file_descr -> int -> int array -> int = "mlc_unix_set_terminal"
  external send_break : file_descr -> int -> int = "mlc_unix_send_break"
  external drain : file_descr -> int = "mlc_unix_drain"
  external discard : file_descr -> int -> int = "mlc_unix_discard"
  external control_flow : file_descr -> int -> int = "mlc_unix_control_flow"
end

let tcgetattr (terminal : file_descr) : terminal_io =
  let reply = answer "tcgetattr" (get_settings terminal) in
  let flag index = number reply index <> 0 and character index = Char.chr (number reply index) in
  {
    c_ignbrk = flag 0; c_brkint = flag 1; c_ignpar = flag 2; c_parmrk = flag 3; c_inpck = flag 4;
    c_istrip = flag 5; c_inlcr = flag 6; c_igncr = flag 7; c_icrnl = flag 8; c_ixon = flag 9;
    c_ixoff = flag 10; c_opost = flag 11; c_obaud = number reply 12; c_ibaud = number reply 13;
    c_csize = number reply 14; c_cstopb = number reply 15; c_cread = flag 16; c_parenb = flag 17;
    c_parodd = flag 18; c_hupcl = flag 19; c_clocal = flag 20; c_isig = flag 21;
    c_icanon = flag 22; c_noflsh = flag 23; c_echo = flag 24; c_echoe = flag 25;
    c_echok = flag 26; c_echonl = flag 27; c_vintr = character 28; c_vquit = character 29;
    c_verase = character 30; c_vkill = character 31; c_veof = character 32; c_veol = character 33;
    c_vmin = number reply 34; c_vtime = number reply 35; c_vstart = character 36;
    c_vstop = character 37;
  }

let tcsetattr (terminal : file_descr) (moment : setattr_when) (io : terminal_io) : unit =
  let flag = Bool.to_int and code = Char.code in
  let settings =
    [|
      flag io.c_ignbrk; flag io.c_brkint; flag io.c_ignpar; flag io.c_parmrk; flag io.c_inpck;
      flag io.c_istrip; flag io.c_inlcr; flag io.c_igncr; flag io.c_icrnl; flag io.c_ixon;
      flag io.c_ixoff; flag io.c_opost; io.c_obaud; io.c_ibaud; io.c_csize; io.c_cstopb;
      flag io.c_cread; flag io.c_parenb; flag io.c_parodd; flag io.c_hupcl; flag io.c_clocal;
      flag io.c_isig; flag io.c_icanon; flag io.c_noflsh; flag io.c_echo; flag io.c_echoe;
      flag io.c_echok; flag io.c_echonl; code io.c_vintr; code io.c_vquit; code io.c_verase;
      code io.c_vkill; code io.c_veof; code io.c_veol; io.c_vmin; io.c_vtime; code io.c_vstart;
      code io.c_vstop;
    |]
  in
  check "tcsetattr" (set_settings terminal (position moment) settings)

let tcsendbreak (terminal : file_descr) (duration : int) : unit =
  check "tcsendbreak" (send_break terminal duration)

let tcdrain (terminal : file_descr) : unit = check "tcdrain" (drain terminal)

let tcflush (terminal : file_descr) (queue : flush_queue) : unit =
  check "tcflush" (discard terminal (position queue))

let tcflow (terminal : file_descr) (action : flow_action) : unit =
  check "tcflow" (control_flow terminal (position action))
