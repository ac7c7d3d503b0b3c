-- Only TEXT and BIGINT, so that one set of migrations serves SQLite and PostgreSQL.
CREATE TABLE links (
    id TEXT PRIMARY KEY,
    -- The link that would carry the same data itself. Empty once the link is deleted.
    content TEXT NOT NULL,
    delete_key_hash TEXT NOT NULL
);

-- One row: the length of all contents together, kept in step with them.
CREATE TABLE link_usage (bytes BIGINT NOT NULL);
INSERT INTO link_usage VALUES (0);
