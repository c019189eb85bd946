#load "str.cma";;
