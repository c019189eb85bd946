type any = Any : 'a -> any
let (Any x) = Any 1
