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
  external local_date : float -> reply = "mlc_unix_local_date"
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

open struct
  let floor_div (n : int) (divisor : int) : int = (if n < 0 then n - divisor + 1 else n) / divisor
  let is_leap (year : int) : bool = year land 3 = 0 && (year mod 100 <> 0 || year mod 400 = 0)

  (* Counts from 1 March of the year 0, so that a leap day comes last in its year. Gives that year,
     and the day in it. The calendar repeats every 400 years. *)
  let[@inline] year_from_march (days_since_1970 : int) : int * int =
    let days = days_since_1970 + 719468 in
    let cycle = floor_div days 146097 in
    let day = days - (146097 * cycle) in
    let year = (day - (day / 1460) + (day / 36524) - (day / 146096)) / 365 in
    ((400 * cycle) + year, day - ((365 * year) + (year / 4) - (year / 100)))
end

let gmtime (time : float) : tm =
  let seconds = if abs_float time < 1e18 then truncate time else max_int in
  let days = floor_div seconds 86400 in
  let second = seconds - (86400 * days) and year, day = year_from_march days in
  (* From March on, each five months have 153 days. *)
  let month = ((5 * day) + 2) / 153 in
  let tm_year, tm_mon, tm_yday =
    if month >= 10 then (year + 1 - 1900, month - 10, day - 306)
    else (year - 1900, month + 2, day + if is_leap year then 60 else 59)
  in
  if Int32.(to_int (of_int tm_year)) <> tm_year then fail EINVAL "gmtime" "";
  { tm_sec = second mod 60; tm_min = second / 60 mod 60; tm_hour = second / 3600;
    tm_mday = day - (((153 * month) + 2) / 5) + 1; tm_mon; tm_year; tm_yday;
    tm_wday = days + 4 - (7 * floor_div (days + 4) 7); tm_isdst = false }

let localtime (time : float) : tm = date (answer "localtime" (local_date time))

let mktime ({ tm_year; tm_mon; tm_mday; tm_hour; tm_min; tm_sec; _ } : tm) : float * tm =
  let reply = answer "mktime" (time_of_date tm_year tm_mon tm_mday tm_hour tm_min tm_sec) in
  (float (number reply 9), date reply)

let getitimer (timer : interval_timer) : interval_timer_status =
  timer_status (answer "getitimer" (get_timer (position timer)))

let setitimer (timer : interval_timer) (status : interval_timer_status) : interval_timer_status =
  timer_status (answer "setitimer" (set_timer (position timer) status.it_interval status.it_value))
