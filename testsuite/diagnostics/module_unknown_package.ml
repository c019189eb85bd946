module Small = struct let size = 1 end

let chosen = (module Small)
