(* Of OCaml's internal module, only what compilers and bindings to C use. *)

type tag

open struct
  external to_tag : int -> tag = "%identity"
end

(* The hash of a polymorphic variant with this name: 31 bits, with a sign. *)
let public_method_label (name : string) : tag =
  let hash = String.fold_left (fun hash letter -> (223 * hash) + Char.code letter) 0 name in
  to_tag ((hash lsl 32) asr 32)

type closure

(* The bodies of methods that OCaml's bytecode abbreviates. Each is known there by its position. *)
type impl =
  | GetConst | GetVar | GetEnv | GetMeth | SetVar
  | AppConst | AppVar | AppEnv | AppMeth
  | AppConstConst | AppConstVar | AppConstEnv | AppConstMeth
  | AppVarConst | AppEnvConst | AppMethConst
  | MethAppConst | MethAppVar | MethAppEnv | MethAppMeth
  | SendConst | SendVar | SendEnv | SendMeth
  | Closure of closure
