SET FORMAT csv;
WITH RECURSIVE fibonacci(a, b) AS (VALUES (0, 1) UNION ALL SELECT b, a + b FROM fibonacci)
  SELECT a FROM fibonacci LIMIT 3 OFFSET 80;
SELECT count(*), max(n) FROM SERIES(2, 3000) p
  WHERE NOT EXISTS (SELECT 1 FROM SERIES(2, floor(sqrt(p.n))) d WHERE p.n % d.n = 0);
CREATE TABLE noise AS SELECT n, crc32(n) % 97 AS bucket, crc32(md5(n)) / 4294967296.0 AS x FROM SERIES(1, 20000);
SELECT count(DISTINCT bucket), mode(bucket), round(median(x), 6), round(stddev(x), 6) FROM noise;
SELECT count(*) FROM noise a JOIN noise b ON a.n = b.bucket * 200 WHERE a.x < b.x;
SELECT hex(reverse('añb')), substr('Zürich', 2, 3), levenshtein('kitten', 'sitting'), split_part('a--b--c', '--', 2),
  replace('a,b', ',', '","'), CASE 2 WHEN 1 THEN 'one' WHEN 2 THEN 'two' END, NULL OR TRUE, typeof(1 / 2.0);
