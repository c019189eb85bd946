(* Compression, asked for as OCaml's own compiler does. The message was written by OCaml. *)
type flag = No_sharing | Closures | Compat_32 | Compression
external initialize : unit -> bool = "caml_zstd_initialize"
external to_channel : out_channel -> 'a -> flag list -> unit = "caml_output_value"

let value = let shared = ref "shared" in List.init 5000 (fun i -> (i mod 10, shared))

let () =
  assert (initialize ());
  Out_channel.with_open_bin "values" (fun out -> to_channel out value [ Compression ]; to_channel out 1 [ Compression ]);
  let bytes = In_channel.with_open_bin "values" In_channel.input_all in
  Printf.printf "%S %b\n" (String.sub bytes 0 4) (String.length bytes < 1000);
  In_channel.with_open_bin "values" (fun source ->
      let copy : (int * string ref) list = input_value source in
      Printf.printf "%b %b %d\n" (copy = value) (snd (List.hd copy) == snd (List.nth copy 4999)) (input_value source));
  Sys.remove "values";
  let a, b = Marshal.from_string "\132\149\166\189\n\019\n\003\b\007(\181/\253\000XQ\000\000\160\144%twice\004\001" 0 in
  Printf.printf "%s %b\n" !a (a == b)
