type event = Click of { x : int; y : int }

let place (Click where) = where
