(* Formatted output to channels, strings and buffers. Mlc_format explains the pending text. *)

open Mlc_types

open struct
  let send (channel : out_channel) : unit = Mlc_io.check (Mlc_format.send channel)

  let to_channel (channel : out_channel) (emit : (out_channel, unit) sink -> unit) : unit =
    let direct text directive =
      match directive with
      | Flush_device -> send channel; flush channel
      | _ -> Mlc_format.string text
    in
    emit { call = (fun printer -> send channel; printer channel); direct; end_piece = ignore };
    send channel

  let to_stdout (emit : (out_channel, unit) sink -> unit) : unit = to_channel stdout emit
  let to_stderr (emit : (out_channel, unit) sink -> unit) : unit = to_channel stderr emit
  let as_written (text : string) (_ : directive) : unit = Mlc_format.string text

  let to_string (emit : (unit, string) sink -> unit) : string =
    emit { call = Mlc_format.insert; direct = as_written; end_piece = ignore };
    Mlc_format.take ()

  let to_buffer (buffer : Buffer.t) (emit : (Buffer.t, unit) sink -> unit) : unit =
    let add_pending () = Buffer.add_string buffer (Mlc_format.take ()) in
    let call printer = add_pending (); printer buffer in
    emit { call; direct = as_written; end_piece = ignore };
    add_pending ()
end

let[@inline] printf (format : ('a, out_channel, unit) format) : 'a = format.print to_stdout
let[@inline] eprintf (format : ('a, out_channel, unit) format) : 'a = format.print to_stderr
let[@inline] sprintf (format : ('a, unit, string) format) : 'a = format.print to_string

let[@inline] fprintf (channel : out_channel) (format : ('a, out_channel, unit) format) : 'a =
  format.print (fun emit -> to_channel channel emit)

let[@inline] bprintf (buffer : Buffer.t) (format : ('a, Buffer.t, unit) format) : 'a =
  format.print (fun emit -> to_buffer buffer emit)

let kfprintf (continue : out_channel -> 'd) (channel : out_channel)
    (format : ('a, out_channel, unit, 'd) format4) : 'a =
  format.print (fun emit -> to_channel channel emit; continue channel)

let ksprintf (continue : string -> 'd) (format : ('a, unit, string, 'd) format4) : 'a =
  format.print (fun emit -> continue (to_string emit))

let kprintf (continue : string -> 'd) (format : ('a, unit, string, 'd) format4) : 'a =
  ksprintf continue format

let kbprintf (continue : Buffer.t -> 'd) (buffer : Buffer.t)
    (format : ('a, Buffer.t, unit, 'd) format4) : 'a =
  format.print (fun emit -> to_buffer buffer emit; continue buffer)

let ikfprintf (continue : 'b -> 'd) (device : 'b) (format : ('a, 'b, 'c, 'd) format4) : 'a =
  format.print (fun _ -> continue device)

let ikbprintf (continue : Buffer.t -> 'd) (buffer : Buffer.t)
    (format : ('a, Buffer.t, unit, 'd) format4) : 'a =
  ikfprintf continue buffer format

let ifprintf (device : 'b) (format : ('a, 'b, 'c, unit) format4) : 'a =
  ikfprintf ignore device format

let ibprintf (buffer : Buffer.t) (format : ('a, Buffer.t, unit) format) : 'a =
  ifprintf buffer format
