(* Semaphores, for a program that has one thread. *)

open struct
  (* The serial number makes two semaphores differ, as they do in OCaml. *)
  type semaphore = { serial : int; mutable permits : int }

  let create (permits : int) : semaphore = { serial = Mlc_lock.new_serial (); permits }

  let take_if_free (semaphore : semaphore) : bool =
    semaphore.permits > 0 && (semaphore.permits <- semaphore.permits - 1; true)

  let take (semaphore : semaphore) : unit =
    while not (take_if_free semaphore) do Mlc_lock.wait () done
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
    if semaphore.permits = max_int then raise (Sys_error "Semaphore.Counting.release: overflow");
    semaphore.permits <- semaphore.permits + 1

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
  let release (semaphore : t) : unit = semaphore.permits <- 1
  let acquire (semaphore : t) : unit = take semaphore
  let try_acquire (semaphore : t) : bool = take_if_free semaphore
end
