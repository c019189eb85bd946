(* Unix's clocks, dates and timers. *)

open Mlc_unix.Mlc_call

type process_times = {
  tms_utime : float;
  tms_stime : float;
  tms_cutime : float;
  tms_cstime : float;
}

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

type interval_timer = ITIMER_REAL | ITIMER_VIRTUAL | ITIMER_PROF
type interval_timer_status = { it_interval : float; it_value : float }

open struct
  external cpu_time : bool -> bool -> float = "mlc_system_cpu_time"
  external sleep_once : float -> float = "mlc_unix_sleep"
  external date_of_time : float -> bool -> reply = "mlc_unix_date"
  external time_of_date : int -> int -> int -> int -> int -> int -> reply = "mlc_unix_time_of_date"
  external get_timer : int -> reply = "mlc_unix_get_timer"
  external set_timer : int -> float -> float -> reply = "mlc_unix_set_timer"

  let date (reply : reply) : tm =
    let field = number reply in
    { tm_sec = field 0; tm_min = field 1; tm_hour = field 2; tm_mday = field 3; tm_mon = field 4;
      tm_year = field 5; tm_wday = field 6; tm_yday = field 7; tm_isdst = field 8 <> 0 }

  let timer_status (reply : reply) : interval_timer_status =
    { it_interval = real reply 0; it_value = real reply 1 }
end

external time : unit -> float = "mlc_unix_time"
external gettimeofday : unit -> float = "mlc_unix_time_of_day"
external alarm : int -> int = "mlc_unix_alarm"

let rec sleepf (seconds : float) : unit =
  poll ();
  let left = sleep_once seconds in
  if left > 0. then sleepf left else poll ()

let sleep (seconds : int) : unit = sleepf (float seconds)

let times () : process_times =
  { tms_utime = cpu_time false false; tms_stime = cpu_time false true;
    tms_cutime = cpu_time true false; tms_cstime = cpu_time true true }

let gmtime (time : float) : tm = date (answer "gmtime" (date_of_time time false))
let localtime (time : float) : tm = date (answer "localtime" (date_of_time time true))

let mktime ({ tm_year; tm_mon; tm_mday; tm_hour; tm_min; tm_sec; _ } : tm) : float * tm =
  let reply = answer "mktime" (time_of_date tm_year tm_mon tm_mday tm_hour tm_min tm_sec) in
  (float (number reply 9), date reply)

let getitimer (timer : interval_timer) : interval_timer_status =
  timer_status (answer "getitimer" (get_timer (position timer)))

let setitimer (timer : interval_timer) (status : interval_timer_status) : interval_timer_status =
  timer_status (answer "setitimer" (set_timer (position timer) status.it_interval status.it_value))
