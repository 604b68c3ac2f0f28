-- Reaches the planner, the virtual machine, b-trees, triggers and the extensions that are built in.
CREATE TABLE birds(id INTEGER PRIMARY KEY, name TEXT UNIQUE, flock INTEGER, weight REAL);
CREATE TABLE departures(name TEXT);
CREATE TRIGGER note_departure AFTER DELETE ON birds BEGIN
    INSERT INTO departures VALUES (old.name);
END;

WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 3000)
INSERT INTO birds SELECT n, printf('bird-%04d', n * 7 % 3001), n % 7, n * 37 % 101 / 4.0 FROM numbers;
CREATE INDEX by_flock ON birds(flock, weight);
ANALYZE;

SELECT flock, count(*), round(avg(weight), 3), max(name) FROM birds GROUP BY flock ORDER BY 3, 1;
SELECT name, rank() OVER (PARTITION BY flock ORDER BY weight DESC, id) FROM birds ORDER BY id LIMIT 5;
SELECT count(*) FROM birds AS a JOIN birds AS b ON a.id = b.id * 2 WHERE b.name LIKE '%7_';
SELECT reversed(name), hex(substr(name, -2)), round(sqrt(weight), 4) FROM birds WHERE id IN (5, 50);

BEGIN;
DELETE FROM birds WHERE flock = 3;
SELECT count(*), min(name) FROM departures;
ROLLBACK;
SELECT count(*) FROM departures;

INSERT INTO birds(name) VALUES ('bird-0007');
INSERT INTO birds(name) VALUES ('bird-0007') ON CONFLICT(name) DO UPDATE SET weight = -1 RETURNING id;
SELECT absent FROM birds;

SELECT json_group_array(value * 2) FROM json_each('[1, 2, 3.5]');
SELECT date('2000-02-28', '+2 days'), strftime('%j %H:%M', 1000000000, 'unixepoch');
CREATE VIRTUAL TABLE notes USING fts5(body);
INSERT INTO notes VALUES ('the heron waits'), ('a wren sings'), ('the wren and the heron');
SELECT highlight(notes, 0, '[', ']') FROM notes WHERE notes MATCH 'wren' ORDER BY rank;
CREATE VIRTUAL TABLE nests USING rtree(id, west, east);
INSERT INTO nests SELECT id, weight, weight + 1 FROM birds WHERE id <= 300;
SELECT count(*) FROM nests WHERE west > 5 AND east < 9;

ALTER TABLE departures RENAME COLUMN name TO bird;
VACUUM;
PRAGMA integrity_check;
SELECT 'finished';
