let ( .%{;..} ) grid index = grid.(index.(0)).(index.(1))
