let either = function (Some x, _) | (None, _) -> x
