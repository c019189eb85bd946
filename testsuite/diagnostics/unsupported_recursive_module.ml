module rec A : sig end = struct end
