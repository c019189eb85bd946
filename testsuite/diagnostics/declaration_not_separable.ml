type any = Any : 'a -> any [@@unboxed]
