module geometry = struct end
