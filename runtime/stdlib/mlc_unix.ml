(* Unix's errors, and what its other parts share. runtime/unix/unix.h gives the conventions. *)

type error =
  | E2BIG | EACCES | EAGAIN | EBADF | EBUSY | ECHILD | EDEADLK | EDOM | EEXIST | EFAULT | EFBIG
  | EINTR | EINVAL | EIO | EISDIR | EMFILE | EMLINK | ENAMETOOLONG | ENFILE | ENODEV | ENOENT
  | ENOEXEC | ENOLCK | ENOMEM | ENOSPC | ENOSYS | ENOTDIR | ENOTEMPTY | ENOTTY | ENXIO | EPERM
  | EPIPE | ERANGE | EROFS | ESPIPE | ESRCH | EXDEV | EWOULDBLOCK | EINPROGRESS | EALREADY
  | ENOTSOCK | EDESTADDRREQ | EMSGSIZE | EPROTOTYPE | ENOPROTOOPT | EPROTONOSUPPORT
  | ESOCKTNOSUPPORT | EOPNOTSUPP | EPFNOSUPPORT | EAFNOSUPPORT | EADDRINUSE | EADDRNOTAVAIL
  | ENETDOWN | ENETUNREACH | ENETRESET | ECONNABORTED | ECONNRESET | ENOBUFS | EISCONN | ENOTCONN
  | ESHUTDOWN | ETOOMANYREFS | ETIMEDOUT | ECONNREFUSED | EHOSTDOWN | EHOSTUNREACH | ELOOP
  | EOVERFLOW
  | EUNKNOWNERR of int

exception Unix_error of error * string * string

include (
  struct
    type file_descr = int
    type inet_addr = string
  end :
    sig
      type file_descr
      type inet_addr
    end)

open struct
  external position_of_code : int -> int = "mlc_unix_error_position" [@@pure]
  external code_at : int -> int = "mlc_unix_error_code" [@@pure]
  external name_at : int -> string = "mlc_unix_error_name"
  external message_of_code : int -> string = "mlc_unix_error_message"

  let known_errors : error array =
    [|
      E2BIG; EACCES; EAGAIN; EBADF; EBUSY; ECHILD; EDEADLK; EDOM; EEXIST; EFAULT; EFBIG; EINTR;
      EINVAL; EIO; EISDIR; EMFILE; EMLINK; ENAMETOOLONG; ENFILE; ENODEV; ENOENT; ENOEXEC; ENOLCK;
      ENOMEM; ENOSPC; ENOSYS; ENOTDIR; ENOTEMPTY; ENOTTY; ENXIO; EPERM; EPIPE; ERANGE; EROFS;
      ESPIPE; ESRCH; EXDEV; EWOULDBLOCK; EINPROGRESS; EALREADY; ENOTSOCK; EDESTADDRREQ; EMSGSIZE;
      EPROTOTYPE; ENOPROTOOPT; EPROTONOSUPPORT; ESOCKTNOSUPPORT; EOPNOTSUPP; EPFNOSUPPORT;
      EAFNOSUPPORT; EADDRINUSE; EADDRNOTAVAIL; ENETDOWN; ENETUNREACH; ENETRESET; ECONNABORTED;
      ECONNRESET; ENOBUFS; EISCONN; ENOTCONN; ESHUTDOWN; ETOOMANYREFS; ETIMEDOUT; ECONNREFUSED;
      EHOSTDOWN; EHOSTUNREACH; ELOOP; EOVERFLOW;
    |]

  let position_of (error : error) : int =
    let rec from index = if known_errors.(index) = error then index else from (index + 1) in
    from 0

  let describe (failure : exn) : string option =
    match failure with
    | Unix_error (error, call, subject) ->
      let name =
        match error with
        | EUNKNOWNERR code -> "EUNKNOWNERR " ^ string_of_int code
        | _ -> name_at (position_of error)
      in
      Some (Printf.sprintf "Unix.Unix_error(Unix.%s, %S, %S)" name call subject)
    | _ -> None
end

let () = Printexc.register_printer describe

let error_message (error : error) : string =
  message_of_code (match error with EUNKNOWNERR code -> code | _ -> code_at (position_of error))

let handle_unix_error (f : 'a -> 'b) (argument : 'a) : 'b =
  try f argument
  with Unix_error (error, call, subject) ->
    let place = if subject = "" then "" else " on \"" ^ subject ^ "\"" in
    prerr_endline (Sys.argv.(0) ^ ": \"" ^ call ^ "\" failed" ^ place ^ ": " ^ error_message error);
    exit 2

module Mlc_call = struct
  external descriptor : int -> file_descr = "%identity"
  external number_of : file_descr -> int = "%identity"
  external host : string -> inet_addr = "%identity"
  external bytes_of_host : inet_addr -> string = "%identity"
  external is_c_string : string -> bool = "mlc_io_is_path"

  (* For types whose constructors have no arguments. *)
  external position : 'constructor -> int = "%identity"
  external constructor : int -> 'constructor = "%identity"

  let bits (flags : 'constructor list) : int =
    List.fold_left (fun bits flag -> bits lor (1 lsl position flag)) 0 flags

  (* As in OCaml, the handlers of signals run before a call that may wait, and before a failure is
     raised. So an exception from a handler takes the place of [EINTR]. *)
  external poll : unit -> unit = "mlc_poll"

  (* ---- Failures ---- *)

  let error_of_code (code : int) : error =
    match position_of_code code with -1 -> EUNKNOWNERR code | index -> known_errors.(index)

  let fail (error : error) (call : string) (subject : string) : 'a =
    poll ();
    raise (Unix_error (error, call, subject))

  let[@inline] checked_on (call : string) (subject : string) (result : int) : int =
    if result < 0 then fail (error_of_code (-result)) call subject else result

  let[@inline] checked (call : string) (result : int) : int = checked_on call "" result
  let[@inline] check (call : string) (result : int) : unit = ignore (checked call result)

  let check_path (call : string) (path : string) : unit =
    if not (is_c_string path) then fail ENOENT call path

  let[@inline] on_path (call : string) (path : string) (action : string -> int) : unit =
    check_path call path;
    ignore (checked_on call path (action path))

  let check_range (caller : string) ~(size : int) (start : int) (length : int) : unit =
    if not (Mlc_slice.fits start length size) then invalid_arg caller

  (* OCaml moves at most this much of a [bytes] in one call, and programs can tell. *)
  let at_most_a_block (length : int) : int = min length 65536

  let rec despite_signals (action : unit -> 'a) : 'a =
    try action () with Unix_error (EINTR, _, _) -> despite_signals action

  (* ---- Replies, which runtime/unix/reply.c describes ---- *)

  type reply = string

  let[@inline] word (reply : reply) (index : int) : int64 =
    String.get_int64_le reply (8 * (index + 1))

  let[@inline] number (reply : reply) (index : int) : int = Int64.to_int (word reply index)
  let[@inline] real (reply : reply) (index : int) : float = Int64.float_of_bits (word reply index)

  (* Or minus errno. *)
  let[@inline] count (reply : reply) : int = number reply (-1)

  let text (reply : reply) (index : int) : string =
    let place = number reply index in
    String.sub reply (8 * (count reply + 1) + (place lsr 32)) (place land 0xFFFF_FFFF)

  (* The items from [first] on. *)
  let rest (item : reply -> int -> 'a) (reply : reply) (first : int) : 'a array =
    Array.init (count reply - first) (fun index -> item reply (first + index))

  let[@inline] answer (call : string) (reply : reply) : reply = check call (count reply); reply

  let[@inline] answer_on (call : string) (path : string) (ask : string -> reply) : reply =
    check_path call path;
    let reply = ask path in
    ignore (checked_on call path (count reply));
    reply

  let found (reply : reply) : reply = if count reply <= 0 then raise Not_found else reply

  (* C's name for something would end at a zero byte. *)
  let findable (name : string) : string = if is_c_string name then name else raise Not_found

  (* One element: the address of C's [DIR], or 0 once that is closed. C reads it under the runtime's
     lock, so no thread uses a stream that another has closed. *)
  type directory = { stream : int array } [@@abstract]
end
