let after_wildcard = function _ -> 0 | 1 -> 1
let covered_by_two = function true, _ -> 0 | false, _ -> 1 | _, None -> 2
let handler f = try f () with Exit -> 0 | Exit -> 1
let after_guard = function n when n > 0 -> 0 | 1 -> 1 | _ -> 2

module Twice (X : sig end) = struct
  let once = function None | Some _ -> 0 | None -> 1
end

module A = Twice (struct end)
module B = Twice (struct end)
