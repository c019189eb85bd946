module type Names = Set.S with type elts = string
