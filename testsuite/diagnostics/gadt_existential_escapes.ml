type any = Any : 'a -> any
let contents any =
  match any with
  | Any x -> x
