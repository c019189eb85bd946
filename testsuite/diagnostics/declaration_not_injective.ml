type 'a table
type _ kind = Table : 'a kind -> 'a table kind
