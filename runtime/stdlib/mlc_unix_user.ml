(* Unix's users and groups. *)

open Mlc_unix
open Mlc_call

type passwd_entry = {
  pw_name : string;
  pw_passwd : string;
  pw_uid : int;
  pw_gid : int;
  pw_gecos : string;
  pw_dir : string;
  pw_shell : string;
}

type group_entry = { gr_name : string; gr_passwd : string; gr_gid : int; gr_mem : string array }

open struct
  external become_user : int -> int = "mlc_unix_setuid"
  external become_group : int -> int = "mlc_unix_setgid"
  external own_groups : unit -> reply = "mlc_unix_getgroups"
  external join_groups : int array -> int = "mlc_unix_setgroups"
  external join_groups_of : string -> int -> int = "mlc_unix_initgroups"
  external login_name : unit -> reply = "mlc_unix_getlogin"
  external user_named : string -> reply = "mlc_unix_user_named"
  external user_numbered : int -> reply = "mlc_unix_user_numbered"
  external group_named : string -> reply = "mlc_unix_group_named"
  external group_numbered : int -> reply = "mlc_unix_group_numbered"

  let user (call : string) (reply : reply) : passwd_entry =
    let reply = found (answer call reply) in
    { pw_name = text reply 0; pw_passwd = text reply 1; pw_uid = number reply 2;
      pw_gid = number reply 3; pw_gecos = text reply 4; pw_dir = text reply 5;
      pw_shell = text reply 6 }

  let group (call : string) (reply : reply) : group_entry =
    let reply = found (answer call reply) in
    { gr_name = text reply 0; gr_passwd = text reply 1; gr_gid = number reply 2;
      gr_mem = rest text reply 3 }
end

external getuid : unit -> int = "mlc_unix_getuid"
external geteuid : unit -> int = "mlc_unix_geteuid"
external getgid : unit -> int = "mlc_unix_getgid"
external getegid : unit -> int = "mlc_unix_getegid"

let setuid (user : int) : unit = check "setuid" (become_user user)
let setgid (group : int) : unit = check "setgid" (become_group group)
let getgroups () : int array = rest number (answer "getgroups" (own_groups ())) 0
let setgroups (groups : int array) : unit = check "setgroups" (join_groups groups)

let initgroups (user : string) (group : int) : unit =
  if not (is_c_string user) then fail EINVAL "initgroups" user;
  check "initgroups" (join_groups_of user group)

let getlogin () : string = text (answer "getlogin" (login_name ())) 0
let getpwnam (name : string) : passwd_entry = user "getpwnam" (user_named (findable name))
let getpwuid (number : int) : passwd_entry = user "getpwuid" (user_numbered number)
let getgrnam (name : string) : group_entry = group "getgrnam" (group_named (findable name))
let getgrgid (number : int) : group_entry = group "getgrgid" (group_numbered number)
