DESCRIBE 'cities.csv';
SELECT name, people / 1000 AS thousands FROM 'cities.csv' WHERE coastal AND name NOT LIKE '%r_c%' ORDER BY 2 DESC;
SELECT country, count(*), count(people) AS known, round(avg(people)) AS mean, list(name) AS names
  FROM 'cities.csv' GROUP BY country HAVING min(latitude) > 0 ORDER BY country;
SELECT o.id, c.country, dayname(day), day - date('2024-01-01') AS days, coalesce(amount, 0) AS amount
  FROM 'orders.csv' o LEFT JOIN 'cities.csv' c ON c.name = o.city WHERE day BETWEEN '2024-02-29' AND '2024-12-31';
SELECT a.name, (SELECT b.name FROM 'cities.csv' b WHERE b.name <> a.name
                ORDER BY kilometres(a.latitude, a.longitude, b.latitude, b.longitude) LIMIT 1) AS nearest
  FROM 'cities.csv' a WHERE a.name IN (SELECT city FROM 'orders.csv');
SELECT item, day, sum(amount) OVER (PARTITION BY item ORDER BY day) AS so_far,
       rank() OVER (ORDER BY amount DESC), lag(id) OVER (ORDER BY id), ntile(3) OVER (ORDER BY id)
  FROM 'orders.csv' ORDER BY id;
SELECT city FROM 'orders.csv' EXCEPT SELECT name FROM 'cities.csv' UNION VALUES ('Mu') ORDER BY 1;
EXPLAIN SELECT country, sum(amount * (1 + 1)) FROM 'orders.csv' o, 'cities.csv' c
  WHERE name = city AND people > 1000 * 1000 AND item IN ('tea', 'rice')
    AND NOT EXISTS (SELECT 1 FROM SERIES(1, 3) WHERE n = o.id)
  GROUP BY 1 ORDER BY 2 LIMIT 5;
