#use "other.ml";;
