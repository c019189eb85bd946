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

let map_file (file : file_descr) ?(pos : int64 = 0L) (kind : ('a, 'e) Bigarray.kind)
    (layout : 'l Bigarray.layout) (is_shared : bool) (sizes : int array) :
    ('a, 'e, 'l) Bigarray.Genarray.t =
  Mlc_unix_mapping.map_file file (Int64.to_int pos) kind layout is_shared sizes

(* These give the types their public names in messages. *)
type file_descr = Mlc_unix.file_descr
type inet_addr = Mlc_unix.inet_addr

module LargeFile = struct
  include LargeFile
end
