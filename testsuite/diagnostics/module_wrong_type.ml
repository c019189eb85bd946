module Shape : sig
  type t = Circle | Square
end = struct
  type t = Circle | Triangle
end
