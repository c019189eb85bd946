(** Runs [job], and gives [report] the seconds that it took, even if it fails. *)
let time ~report job =
  let start = Now.seconds () in
  Fun.protect job ~finally:(fun () -> report (Now.seconds () -. start))
