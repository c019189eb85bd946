let leak () =
  let module Hidden = struct type t = Secret end in
  Hidden.Secret
