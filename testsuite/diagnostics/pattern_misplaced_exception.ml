let handle = function exception Not_found -> 0 | n -> n
