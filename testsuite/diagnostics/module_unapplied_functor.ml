open Map.Make
