(* Semaphores. *)

open struct
  type semaphore = { lock : Mutex.t; has_permits : Condition.t; mutable permits : int }

  let create (permits : int) : semaphore =
    { lock = Mutex.create (); has_permits = Condition.create (); permits }

  let take_if_free (semaphore : semaphore) : bool =
    Mutex.protect semaphore.lock (fun () ->
        semaphore.permits > 0 && (semaphore.permits <- semaphore.permits - 1; true))

  let take (semaphore : semaphore) : unit =
    Mutex.protect semaphore.lock (fun () ->
        while semaphore.permits = 0 do Condition.wait semaphore.has_permits semaphore.lock done;
        semaphore.permits <- semaphore.permits - 1)

  let give (semaphore : semaphore) (raised : int -> int) : unit =
    Mutex.protect semaphore.lock (fun () ->
        semaphore.permits <- raised semaphore.permits;
        Condition.signal semaphore.has_permits)
end

module Counting : sig
  type t

  val make : int -> t
  val release : t -> unit
  val acquire : t -> unit
  val try_acquire : t -> bool
  val get_value : t -> int
end = struct
  type t = semaphore

  let make (permits : int) : t =
    if permits < 0 then invalid_arg "Semaphore.Counting.init: wrong initial value";
    create permits

  let release (semaphore : t) : unit =
    give semaphore (fun permits ->
        if permits = max_int then raise (Sys_error "Semaphore.Counting.release: overflow");
        permits + 1)

  let acquire (semaphore : t) : unit = take semaphore
  let try_acquire (semaphore : t) : bool = take_if_free semaphore
  let get_value (semaphore : t) : int = semaphore.permits
end

module Binary : sig
  type t

  val make : bool -> t
  val release : t -> unit
  val acquire : t -> unit
  val try_acquire : t -> bool
end = struct
  type t = semaphore

  let make (is_free : bool) : t = create (Bool.to_int is_free)
  let release (semaphore : t) : unit = give semaphore (fun _ -> 1)
  let acquire (semaphore : t) : unit = take semaphore
  let try_acquire (semaphore : t) : bool = take_if_free semaphore
end
