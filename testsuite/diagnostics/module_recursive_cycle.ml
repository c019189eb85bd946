module rec Width : sig val n : int end = struct let n = Height.n * 2 end
and Height : sig val n : int end = struct let n = Width.n / 2 end
