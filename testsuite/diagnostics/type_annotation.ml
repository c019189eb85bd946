type metres = float

let height : metres = "tall"
