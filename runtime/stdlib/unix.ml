(* OCaml's Unix library. Each part is a thin layer over the files in runtime/unix/. *)

include Mlc_unix
include Mlc_unix_descriptor
include Mlc_unix_file
include Mlc_unix_process
include Mlc_unix_time
include Mlc_unix_user
include Mlc_unix_socket
include Mlc_unix_resolver
include Mlc_unix_terminal

(* These give the types their public names in messages. *)
type file_descr = Mlc_unix.file_descr
type inet_addr = Mlc_unix.inet_addr

module LargeFile = struct
  include LargeFile
end
