(* The functions of OCaml's runtime, for programs that declare them. Each stands in for the C symbol
   of its name, and for that name with "_unboxed" after it. A value that only renames another has
   that one's type. *)

open struct
  external load_zstd : unit -> bool = "mlc_marshal_load_zstd"
  external stop : int -> unit = "mlc_exit"
  external convert_float : string -> float -> string = "mlc_convert_float"
  external convert_integer : string -> char -> int64 -> string = "mlc_convert_integer"
  external new_channel : int -> bool -> int = "mlc_channel_of_descriptor"
  external descriptor_of : int -> int = "mlc_channel_descriptor"
  external handle_of : 'channel -> int = "%identity"
  external channel_of : int -> 'channel = "%identity"
  external close_channel : int -> bool = "mlc_channel_close"
  external terminal_rows : int -> int = "mlc_system_terminal_rows"
  external entropy : unit -> int = "mlc_system_entropy"
  external cpu_time : bool -> bool -> float = "mlc_system_cpu_time"

  (* An unsigned conversion sees only the low [bits] of the number. *)
  let format_integer ~(bits : int) (conversion : string) (number : int64) : string =
    let last = String.length conversion - 1 in
    if last > 28 then invalid_arg "format_int: format too long";
    let has_size = last > 0 && String.contains "lLn" conversion.[last - 1] in
    let prefix = String.sub conversion 0 (if has_size then last - 1 else last) in
    let mask = if String.contains "uxXo" conversion.[last] then 64 - bits else 0 in
    convert_integer prefix conversion.[last] Int64.(logand number (shift_right_logical (-1L) mask))
end

(* ---- Comparing and hashing ---- *)

let caml_compare = compare
let caml_equal = ( = )
let caml_notequal = ( <> )
let caml_lessthan = ( < )
let caml_lessequal = ( <= )
let caml_greaterthan = ( > )
let caml_greaterequal = ( >= )
let caml_hash = Mlc_hash.limited
let caml_int_compare = Int.compare
let caml_float_compare = Float.compare
let caml_string_hash = String.seeded_hash
let caml_string_compare : string -> string -> int = compare
let caml_string_equal : string -> string -> bool = ( = )
let caml_string_notequal : string -> string -> bool = ( <> )
let caml_string_lessthan : string -> string -> bool = ( < )
let caml_string_lessequal : string -> string -> bool = ( <= )
let caml_string_greaterthan : string -> string -> bool = ( > )
let caml_string_greaterequal : string -> string -> bool = ( >= )
let caml_bytes_compare : bytes -> bytes -> int = compare
let caml_bytes_equal : bytes -> bytes -> bool = ( = )
let caml_bytes_notequal : bytes -> bytes -> bool = ( <> )
let caml_bytes_lessthan : bytes -> bytes -> bool = ( < )
let caml_bytes_lessequal : bytes -> bytes -> bool = ( <= )
let caml_bytes_greaterthan : bytes -> bytes -> bool = ( > )
let caml_bytes_greaterequal : bytes -> bytes -> bool = ( >= )

(* ---- Floats ---- *)

let caml_neg_float = Float.neg
let caml_abs_float = Float.abs
let caml_add_float = Float.add
let caml_sub_float = Float.sub
let caml_mul_float = Float.mul
let caml_div_float = Float.div
let caml_sqrt_float = Float.sqrt
let caml_cbrt_float = Float.cbrt
let caml_exp_float = Float.exp
let caml_exp2_float = Float.exp2
let caml_expm1_float = Float.expm1
let caml_log_float = Float.log
let caml_log2_float = Float.log2
let caml_log10_float = Float.log10
let caml_log1p_float = Float.log1p
let caml_sin_float = Float.sin
let caml_cos_float = Float.cos
let caml_tan_float = Float.tan
let caml_asin_float = Float.asin
let caml_acos_float = Float.acos
let caml_atan_float = Float.atan
let caml_atan2_float = Float.atan2
let caml_sinh_float = Float.sinh
let caml_cosh_float = Float.cosh
let caml_tanh_float = Float.tanh
let caml_asinh_float = Float.asinh
let caml_acosh_float = Float.acosh
let caml_atanh_float = Float.atanh
let caml_ceil_float = Float.ceil
let caml_floor_float = Float.floor
let caml_trunc_float = Float.trunc
let caml_round_float = Float.round
let caml_erf_float = Float.erf
let caml_erfc_float = Float.erfc
let caml_hypot_float = Float.hypot
let caml_fma_float = Float.fma
let caml_frexp_float = Float.frexp
let caml_ldexp_float = Float.ldexp
let caml_modf_float = Float.modf
let caml_cbrt = Float.cbrt
let caml_exp2 = Float.exp2
let caml_expm1 = Float.expm1
let caml_log2 = Float.log2
let caml_log1p = Float.log1p
let caml_asinh = Float.asinh
let caml_acosh = Float.acosh
let caml_atanh = Float.atanh
let caml_trunc = Float.trunc
let caml_round = Float.round
let caml_erf = Float.erf
let caml_erfc = Float.erfc
let caml_hypot = Float.hypot
let caml_fma = Float.fma
let caml_copysign = Float.copy_sign
let caml_copysign_float = Float.copy_sign
let caml_nextafter = Float.next_after
let caml_nextafter_float = Float.next_after
let caml_signbit = Float.sign_bit
let caml_signbit_float = Float.sign_bit
let caml_power_float = Float.pow
let caml_fmod_float = Float.rem
let caml_classify_float = classify_float
let caml_float_of_int = float_of_int
let caml_int_of_float = int_of_float
let caml_eq_float = Mlc_percent.eqfloat
let caml_neq_float = Mlc_percent.noteqfloat
let caml_lt_float = Mlc_percent.ltfloat
let caml_le_float = Mlc_percent.lefloat
let caml_gt_float = Mlc_percent.gtfloat
let caml_ge_float = Mlc_percent.gefloat

(* ---- Boxed integers ---- *)

let caml_int32_of_int = Int32.of_int
let caml_int32_to_int = Int32.to_int
let caml_int32_of_float = Int32.of_float
let caml_int32_to_float = Int32.to_float
let caml_int32_of_string = Int32.of_string
let caml_int32_compare = Int32.compare
let caml_int32_neg = Int32.neg
let caml_int32_add = Int32.add
let caml_int32_sub = Int32.sub
let caml_int32_mul = Int32.mul
let caml_int32_div = Int32.div
let caml_int32_mod = Int32.rem
let caml_int32_and = Int32.logand
let caml_int32_or = Int32.logor
let caml_int32_xor = Int32.logxor
let caml_int32_shift_left = Int32.shift_left
let caml_int32_shift_right = Int32.shift_right
let caml_int32_shift_right_unsigned = Int32.shift_right_logical
let caml_int64_of_int = Int64.of_int
let caml_int64_to_int = Int64.to_int
let caml_int64_of_float = Int64.of_float
let caml_int64_to_float = Int64.to_float
let caml_int64_of_string = Int64.of_string
let caml_int64_compare = Int64.compare
let caml_int64_neg = Int64.neg
let caml_int64_add = Int64.add
let caml_int64_sub = Int64.sub
let caml_int64_mul = Int64.mul
let caml_int64_div = Int64.div
let caml_int64_mod = Int64.rem
let caml_int64_and = Int64.logand
let caml_int64_or = Int64.logor
let caml_int64_xor = Int64.logxor
let caml_int64_shift_left = Int64.shift_left
let caml_int64_shift_right = Int64.shift_right
let caml_int64_shift_right_unsigned = Int64.shift_right_logical
let caml_nativeint_of_int = Nativeint.of_int
let caml_nativeint_to_int = Nativeint.to_int
let caml_nativeint_of_float = Nativeint.of_float
let caml_nativeint_to_float = Nativeint.to_float
let caml_nativeint_of_string = Nativeint.of_string
let caml_nativeint_compare = Nativeint.compare
let caml_nativeint_neg = Nativeint.neg
let caml_nativeint_add = Nativeint.add
let caml_nativeint_sub = Nativeint.sub
let caml_nativeint_mul = Nativeint.mul
let caml_nativeint_div = Nativeint.div
let caml_nativeint_mod = Nativeint.rem
let caml_nativeint_and = Nativeint.logand
let caml_nativeint_or = Nativeint.logor
let caml_nativeint_xor = Nativeint.logxor
let caml_nativeint_shift_left = Nativeint.shift_left
let caml_nativeint_shift_right = Nativeint.shift_right
let caml_nativeint_shift_right_unsigned = Nativeint.shift_right_logical
let caml_nativeint_of_int32 = Nativeint.of_int32
let caml_nativeint_to_int32 = Nativeint.to_int32
let caml_int64_of_int32 = Int64.of_int32
let caml_int64_to_int32 = Int64.to_int32
let caml_int64_of_nativeint = Int64.of_nativeint
let caml_int64_to_nativeint = Int64.to_nativeint
let caml_int32_bits_of_float = Int32.bits_of_float
let caml_int32_float_of_bits = Int32.float_of_bits
let caml_int64_bits_of_float = Int64.bits_of_float
let caml_int64_float_of_bits = Int64.float_of_bits
let caml_bswap16 = Mlc_percent.bswap16
let caml_int32_bswap = Mlc_percent.bswap_int32
let caml_int64_bswap = Mlc_percent.bswap_int64
let caml_nativeint_bswap = Mlc_percent.bswap_native

(* ---- Numbers as text ---- *)

let caml_format_float = convert_float
let caml_int_of_string = int_of_string
let caml_float_of_string = float_of_string
let caml_int64_format (conversion : string) (n : int64) : string =
  format_integer ~bits:64 conversion n

let caml_format_int (conversion : string) (n : int) : string =
  format_integer ~bits:63 conversion (Int64.of_int n)

let caml_int32_format (conversion : string) (n : int32) : string =
  format_integer ~bits:32 conversion (Int64.of_int32 n)

let caml_nativeint_format (conversion : string) (n : nativeint) : string =
  caml_int64_format conversion (Int64.of_nativeint n)

let caml_hexstring_of_float (x : float) (precision : int) (sign : char) : string =
  let digits = if precision < 0 then Printf.sprintf "%h" x else Printf.sprintf "%.*h" precision x in
  if (sign = '+' || sign = ' ') && not (Float.sign_bit x) then String.make 1 sign ^ digits else digits

(* ---- Strings ---- *)

let caml_create_bytes = Bytes.create
let caml_create_string = Bytes.create
let caml_blit_bytes = Bytes.unsafe_blit
let caml_blit_string = Bytes.unsafe_blit
let caml_fill_bytes = Bytes.unsafe_fill
let caml_fill_string = Bytes.unsafe_fill
let caml_bytes_of_string = Bytes.unsafe_of_string
let caml_string_of_bytes = Bytes.unsafe_to_string
let caml_ml_string_length = String.length
let caml_ml_bytes_length = Bytes.length
let caml_string_get = String.get
let caml_string_set = Bytes.set
let caml_bytes_get = Bytes.get
let caml_bytes_set = Bytes.set
let caml_string_get16 = Mlc_binary.get_uint16_le
let caml_string_get32 = Mlc_binary.get_int32_le
let caml_string_get64 = Mlc_binary.get_int64_le
let caml_bytes_get16 = Mlc_binary.get_uint16_le
let caml_bytes_get32 = Mlc_binary.get_int32_le
let caml_bytes_get64 = Mlc_binary.get_int64_le
let caml_bytes_set16 = Mlc_binary.set_uint16_le
let caml_bytes_set32 = Mlc_binary.set_int32_le
let caml_bytes_set64 = Mlc_binary.set_int64_le
let caml_md5_string = Digest.substring
let caml_md5_chan = Digest.channel

(* ---- Arrays ---- *)

let caml_make_vect = Array.make
let caml_make_float_vect = Array.create_float
let caml_array_create_float = Array.create_float
let caml_array_concat = Array.concat
let caml_floatarray_create = Array.create_float
let caml_array_make = Array.make
let caml_array_sub = Array.sub
let caml_array_append = Array.append
let caml_array_blit = Array.blit
let caml_array_fill = Array.fill
let caml_array_get = Array.get
let caml_array_set = Array.set
let caml_array_unsafe_get = Array.unsafe_get
let caml_array_unsafe_set = Array.unsafe_set
let caml_floatarray_make = Array.make
let caml_floatarray_sub = Array.sub
let caml_floatarray_append = Array.append
let caml_floatarray_blit = Array.blit
let caml_floatarray_fill = Array.fill
let caml_floatarray_get = Array.get
let caml_floatarray_set = Array.set
let caml_floatarray_unsafe_get = Array.unsafe_get
let caml_floatarray_unsafe_set = Array.unsafe_set
let caml_uniform_array_blit = Array.blit
let caml_uniform_array_fill = Array.fill
let caml_array_get_addr = Array.get
let caml_array_set_addr = Array.set

(* ---- Blocks ---- *)

let caml_obj_tag = Obj.tag
let caml_obj_block = Obj.new_block
let caml_obj_dup = Obj.dup
let caml_obj_with_tag = Obj.with_tag
let caml_obj_raw_field = Obj.raw_field
let caml_obj_set_raw_field = Obj.set_raw_field
let caml_obj_add_offset = Obj.add_offset
let caml_obj_reachable_words = Obj.reachable_words
let caml_lazy_make_forward = Lazy.from_val
let caml_atomic_make_contended = Atomic.make
let caml_atomic_load = Atomic.get
let caml_atomic_exchange = Atomic.exchange
let caml_atomic_cas = Atomic.compare_and_set
let caml_atomic_fetch_add = Atomic.fetch_and_add
let caml_set_oo_id = Mlc_object.with_new_id
let caml_fresh_oo_id () : int = Mlc_shared.add Mlc_object.last_id 1

(* ---- Channels ---- *)

let caml_ml_flush = flush
let caml_ml_output = output_substring
let caml_ml_output_bytes = output
let caml_ml_output_char = output_char
let caml_ml_output_int = output_binary_int
let caml_ml_input = input
let caml_ml_input_char = input_char
let caml_ml_input_int = input_binary_int
let caml_ml_seek_in = seek_in
let caml_ml_seek_out = seek_out
let caml_ml_pos_in = pos_in
let caml_ml_pos_out = pos_out
let caml_ml_channel_size = in_channel_length
let caml_ml_seek_in_64 = LargeFile.seek_in
let caml_ml_seek_out_64 = LargeFile.seek_out
let caml_ml_pos_in_64 = LargeFile.pos_in
let caml_ml_pos_out_64 = LargeFile.pos_out
let caml_ml_channel_size_64 = LargeFile.in_channel_length
let caml_ml_set_binary_mode = set_binary_mode_out
let caml_ml_is_binary_mode = Out_channel.is_binary_mode
let caml_ml_set_buffered = Out_channel.set_buffered
let caml_ml_is_buffered = Out_channel.is_buffered
let caml_ml_set_channel_name (_ : 'channel) (_ : string) : unit = ()
let caml_ml_open_descriptor_in (file : int) : in_channel = channel_of (new_channel file false)
let caml_ml_open_descriptor_out (file : int) : out_channel = channel_of (new_channel file true)
let caml_ml_close_channel (channel : 'channel) : unit =
  Mlc_io.check (close_channel (handle_of channel))

let caml_channel_descriptor (channel : 'channel) : int =
  Mlc_io.checked (descriptor_of (handle_of channel))

let caml_sys_isatty = Out_channel.isatty

let caml_sys_open (path : string) (flags : open_flag list) (permissions : int) : int =
  caml_channel_descriptor (open_in_gen flags permissions path)

let caml_sys_close (file : int) : unit = close_in_noerr (caml_ml_open_descriptor_in file)

(* ---- The system ---- *)

let caml_sys_exit = stop
let caml_sys_getenv = Sys.getenv
let caml_sys_file_exists = Sys.file_exists
let caml_sys_is_directory = Sys.is_directory
let caml_sys_is_regular_file = Sys.is_regular_file
let caml_sys_remove = Sys.remove
let caml_sys_rename = Sys.rename
let caml_sys_chdir = Sys.chdir
let caml_sys_mkdir = Sys.mkdir
let caml_sys_rmdir = Sys.rmdir
let caml_sys_getcwd = Sys.getcwd
let caml_sys_time = Sys.time
let caml_sys_unsafe_getenv = Sys.getenv
let caml_sys_read_directory = Sys.readdir
let caml_sys_system_command = Sys.command
let caml_sys_const_big_endian = Mlc_percent.big_endian
let caml_sys_const_backend_type = Mlc_percent.backend_type
let caml_sys_const_word_size = Mlc_percent.word_size
let caml_sys_const_int_size = Mlc_percent.int_size
let caml_sys_const_max_wosize = Mlc_percent.max_wosize
let caml_sys_const_ostype_unix = Mlc_percent.ostype_unix
let caml_sys_const_ostype_win32 = Mlc_percent.ostype_win32
let caml_sys_const_ostype_cygwin = Mlc_percent.ostype_cygwin
let caml_install_signal_handler = Sys.signal
let caml_runtime_variant = Sys.runtime_variant
let caml_runtime_parameters = Sys.runtime_parameters
let caml_ml_enable_runtime_warnings = Sys.enable_runtime_warnings
let caml_ml_runtime_warnings_enabled = Sys.runtime_warnings_enabled
let caml_ml_domain_id = Domain.self
let caml_ml_domain_index = Domain.self_index
let caml_ml_domain_cpu_relax = Domain.cpu_relax
let caml_recommended_domain_count = Domain.recommended_domain_count
let caml_ml_mutex_new = Mutex.create
let caml_ml_mutex_lock = Mutex.lock
let caml_ml_mutex_try_lock = Mutex.try_lock
let caml_ml_mutex_unlock = Mutex.unlock
let caml_ml_condition_new = Condition.create
let caml_ml_condition_wait = Condition.wait
let caml_ml_condition_signal = Condition.signal
let caml_ml_condition_broadcast = Condition.broadcast
let caml_set_parser_trace = Parsing.set_trace

let caml_lex_engine (tables : Lexing.lex_tables) (state : int) (lexbuf : Lexing.lexbuf) : int =
  Mlc_lexer.run ~has_registers:false tables state lexbuf

let caml_new_lex_engine (tables : Lexing.lex_tables) (state : int) (lexbuf : Lexing.lexbuf) : int =
  Mlc_lexer.run ~has_registers:true tables state lexbuf

let caml_sys_argv () : string array = Sys.argv
let caml_sys_executable_name () : string = Sys.executable_name
let caml_sys_get_argv () : string * string array = (Sys.executable_name, Sys.argv)
let caml_sys_get_config () : string * int * bool = (Sys.os_type, Sys.word_size, Sys.big_endian)
let caml_sys_random_seed () : int array = Array.init 12 (fun _ -> entropy () land 0xFF)

let caml_sys_time_include_children (with_children : bool) : float =
  Sys.time () +. if with_children then cpu_time true false +. cpu_time true true else 0.

let caml_terminfo_rows (out : out_channel) : int = terminal_rows (caml_channel_descriptor out)

(* ---- The collector ---- *)

let caml_register_named_value = Callback.register
let caml_gc_stat = Gc.stat
let caml_gc_quick_stat = Gc.quick_stat
let caml_gc_counters = Gc.counters
let caml_gc_minor_words = Gc.minor_words
let caml_gc_get = Gc.get
let caml_gc_set = Gc.set
let caml_gc_minor = Gc.minor
let caml_gc_major = Gc.major
let caml_gc_major_slice = Gc.major_slice
let caml_gc_full_major = Gc.full_major
let caml_gc_compaction = Gc.compact
let caml_final_register = Gc.finalise
let caml_final_register_called_without_value = Gc.finalise_last
let caml_final_release = Gc.finalise_release
let caml_weak_create = Weak.create
let caml_weak_get = Weak.get
let caml_weak_get_copy = Weak.get_copy
let caml_weak_check = Weak.check
let caml_weak_blit = Weak.blit
let caml_get_minor_free = Gc.get_minor_free

(* ---- Marshal ---- *)

let caml_output_value = Marshal.to_channel
let caml_output_value_to_bytes = Marshal.to_bytes
let caml_output_value_to_string = Marshal.to_string
let caml_output_value_to_buffer = Marshal.to_buffer
let caml_input_value = Marshal.from_channel
let caml_input_value_from_bytes = Marshal.from_bytes
let caml_marshal_data_size = Marshal.data_size
let caml_zstd_initialize = load_zstd

(* ---- Backtraces ---- *)

let caml_record_backtrace = Printexc.record_backtrace
let caml_backtrace_status = Printexc.backtrace_status
let caml_get_exception_raw_backtrace = Printexc.get_raw_backtrace
let caml_get_current_callstack = Printexc.get_callstack
let caml_raw_backtrace_length = Printexc.raw_backtrace_length
let caml_raw_backtrace_slot = Printexc.get_raw_backtrace_slot
let caml_raw_backtrace_next_slot = Printexc.get_raw_backtrace_next_slot
let caml_convert_raw_backtrace_slot = Printexc.convert_raw_backtrace_slot

let caml_convert_raw_backtrace (trace : Printexc.raw_backtrace) : Printexc.backtrace_slot array =
  Option.value (Printexc.backtrace_slots trace) ~default:[||]

let caml_get_exception_backtrace () : Printexc.backtrace_slot array option =
  Printexc.backtrace_slots (Printexc.get_raw_backtrace ())

let caml_restore_raw_backtrace = Mlc_trace.restore
let caml_ml_debug_info_status () : int = 0

(* ---- Bigarrays ---- *)

let caml_ba_create = Bigarray.Genarray.create
let caml_ba_get_generic = Bigarray.Genarray.get
let caml_ba_set_generic = Bigarray.Genarray.set
let caml_ba_num_dims = Bigarray.Genarray.num_dims
let caml_ba_dim = Bigarray.Genarray.nth_dim
let caml_ba_kind = Bigarray.Genarray.kind
let caml_ba_layout = Bigarray.Genarray.layout
let caml_ba_change_layout = Bigarray.Genarray.change_layout
let caml_ba_blit = Bigarray.Genarray.blit
let caml_ba_fill = Bigarray.Genarray.fill
let caml_ba_sub = Bigarray.Array1.sub
let caml_ba_slice = Mlc_bigarray.slice
let caml_ba_reshape = Bigarray.reshape
let caml_ba_get_1 = Bigarray.Array1.get
let caml_ba_set_1 = Bigarray.Array1.set
let caml_ba_dim_1 = Bigarray.Array3.dim1
let caml_ba_get_2 = Bigarray.Array2.get
let caml_ba_set_2 = Bigarray.Array2.set
let caml_ba_dim_2 = Bigarray.Array3.dim2
let caml_ba_get_3 = Bigarray.Array3.get
let caml_ba_set_3 = Bigarray.Array3.set
let caml_ba_dim_3 = Bigarray.Array3.dim3
let caml_ba_uint8_get16 = Mlc_bigstring.get16
let caml_ba_uint8_get32 = Mlc_bigstring.get32
let caml_ba_uint8_get64 = Mlc_bigstring.get64
let caml_ba_uint8_set16 = Mlc_bigstring.set16
let caml_ba_uint8_set32 = Mlc_bigstring.set32
let caml_ba_uint8_set64 = Mlc_bigstring.set64
let caml_ml_input_bigarray = Mlc_bigstring.input
let caml_ml_output_bigarray = Mlc_bigstring.output

(* ---- The bytecode interpreter ----

   OCaml's compiler declares these. In native code there is no interpreter, and they refuse. *)

let caml_get_global_data () = invalid_arg "Meta.get_global_data"
let caml_realloc_global (_size : int) : unit = invalid_arg "Meta.realloc_global"
let caml_reify_bytecode _code _events _digest = invalid_arg "Meta.reify_bytecode"
let caml_static_release_bytecode _code : unit = invalid_arg "Meta.static_release_bytecode"
let caml_invoke_traced_function _code _env _argument = invalid_arg "Meta.invoke_traced_function"
let caml_dynlink_add_primitive _address : int = invalid_arg "dynlink_add_primitive"
let caml_dynlink_get_current_libs () = invalid_arg "dynlink_get_current_libs"
let caml_dynlink_get_bytecode_sections () = invalid_arg "dynlink_get_bytecode_sections"
let caml_dynlink_open_lib (file : string) = failwith (file ^ ": no interpreter can use this library")
let caml_dynlink_lookup_symbol _library (_name : string) = invalid_arg "dynlink_lookup_symbol"
let caml_dynlink_close_lib _library : unit = invalid_arg "dynlink_close_lib"

(* ---- Unix ----

   Libraries declare these to reach what older versions of the module lacked. *)

let caml_unix_exit = Unix._exit
let caml_unix_link = Unix.link
let caml_unix_fsync = Unix.fsync
let caml_unix_realpath = Unix.realpath
