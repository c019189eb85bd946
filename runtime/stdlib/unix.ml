(* The clocks and dates of OCaml's Unix library. *)

open struct
  external cpu_time : bool -> bool -> float = "mlc_system_cpu_time"
  external sleep_once : float -> float = "mlc_system_sleep"
  external date_field : float -> bool -> int -> int = "mlc_system_date_field"
  external local_time : int -> int -> int -> int -> int -> int -> float = "mlc_system_local_time"
end

external gettimeofday : unit -> float = "mlc_system_time_of_day"
external alarm : int -> int = "mlc_system_alarm"
external getpid : unit -> int = "mlc_system_process_id"

let rec sleepf (seconds : float) : unit =
  let left = sleep_once seconds in
  Mlc_io.poll ();
  if left > 0. then sleepf left

let time () : float = floor (gettimeofday ())
let sleep (seconds : int) : unit = sleepf (float seconds)
let getenv (name : string) : string = Sys.getenv name

type process_times = {
  tms_utime : float;
  tms_stime : float;
  tms_cutime : float;
  tms_cstime : float;
}

let times () : process_times =
  { tms_utime = cpu_time false false; tms_stime = cpu_time false true;
    tms_cutime = cpu_time true false; tms_cstime = cpu_time true true }

type tm = {
  tm_sec : int;
  tm_min : int;
  tm_hour : int;
  tm_mday : int;
  tm_mon : int;
  tm_year : int;
  tm_wday : int;
  tm_yday : int;
  tm_isdst : bool;
}

open struct
  let date (time : float) ~(is_local : bool) : tm =
    let field = date_field time is_local in
    if field 3 = 0 then failwith "Unix: the date is out of range";
    { tm_sec = field 0; tm_min = field 1; tm_hour = field 2; tm_mday = field 3; tm_mon = field 4;
      tm_year = field 5; tm_wday = field 6; tm_yday = field 7; tm_isdst = field 8 > 0 }
end

let gmtime (time : float) : tm = date time ~is_local:false
let localtime (time : float) : tm = date time ~is_local:true

let mktime (date : tm) : float * tm =
  let time =
    local_time date.tm_year date.tm_mon date.tm_mday date.tm_hour date.tm_min date.tm_sec
  in
  (time, localtime time)
