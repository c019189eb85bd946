type _ kind = Int : int kind | Text : string kind

let size : type a. a kind -> int = function Int -> 8 | _ -> .
