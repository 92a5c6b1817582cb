"""The tables of a library, as numbered migrations.

A file's format version is the number of migrations that it has been through. Once released,
a migration never changes: append a new one.

There are no primary keys, because DuckDB would rewrite their indexes on every detach. Writers
keep rows unique, under the file's lock.
"""

CATALOG = (
    """
    CREATE TABLE files (
        path    BLOB NOT NULL,      -- absolute, in the file system's own bytes
        stamp   BIGINT,             -- a hash of path, size and times; NULL asks for another try
        present BOOLEAN NOT NULL,   -- false while the file is away
        picture BIGINT,             -- a hash of all its bytes, as last read
        problem VARCHAR,            -- why it is skipped, if it is
        means   VARCHAR             -- the decoders that were at hand then
    );
    CREATE TABLE pictures (
        picture BIGINT NOT NULL,
        width   INTEGER NOT NULL,
        height  INTEGER NOT NULL,
        taken   TIMESTAMP,          -- by the camera's clock, if it says
        look    BLOB NOT NULL,      -- a 16 x 16 RGB miniature
        family  BIGINT NOT NULL     -- shared by the versions of a file that look the same
    );
    CREATE TABLE superseded (       -- what a path held before it was edited
        path    BLOB NOT NULL,
        picture BIGINT NOT NULL
    );
    CREATE TABLE vectors (
        recipe  VARCHAR NOT NULL,   -- a feature's name, model and preprocessing
        picture BIGINT NOT NULL,
        codes   BLOB NOT NULL       -- one signed byte a component, or a float32 where `given`;
                                    -- or one double for numbers, or a 64-bit hash for categories
    );
    CREATE TABLE subscriptions (    -- features on request, which a folder's new files get too
        folder  BLOB NOT NULL,
        feature VARCHAR NOT NULL
    );
    CREATE TABLE imported (
        name    VARCHAR NOT NULL,
        recipe  VARCHAR NOT NULL,   -- of what searches use: NAME/KIND-TOKEN
        given   VARCHAR NOT NULL    -- of the values as they came
    );
    CREATE TABLE revision AS SELECT uuid() AS revision;  -- drawn anew with every change
    """,
)

SESSIONS = (
    """
    CREATE TABLE sessions (
        session   UUID NOT NULL,
        name      VARCHAR NOT NULL,
        folder    BLOB NOT NULL,
        strategy  VARCHAR NOT NULL,
        weights   VARCHAR NOT NULL,   -- the features to compare by, or '' for the usual blend
        seed      BIGINT NOT NULL,
        updated   DOUBLE NOT NULL,    -- seconds since 1970
        remembered BOOLEAN NOT NULL,  -- whether it teaches other sessions
        last_step INTEGER NOT NULL    -- never used twice, so an undo removes only its own step
    );
    CREATE TABLE events (
        session  UUID NOT NULL,
        step     INTEGER NOT NULL,    -- the events of one step are undone together
        position INTEGER NOT NULL,
        kind     VARCHAR NOT NULL,    -- example, shown, rated, passed, returned, words or cut
        picture  BIGINT NOT NULL,
        rating   TINYINT NOT NULL,    -- 1 to 5, or 0 for none
        path     BLOB NOT NULL,       -- where the picture was at the time
        value    VARCHAR NOT NULL     -- the words, the cut-off, why it was shown, or a region
    );
    CREATE TABLE q_values (           -- what replaying the sessions taught; it can be learned again
        lesson VARCHAR NOT NULL,      -- a hash of the ratings, pictures and learner that gave it
        state  BIGINT NOT NULL,       -- the picture at the centre of a cluster
        motive VARCHAR NOT NULL,
        value  FLOAT NOT NULL
    );
    CREATE TABLE weightings (         -- named weights, learned from judgements
        name     VARCHAR NOT NULL,
        features VARCHAR[] NOT NULL,
        weights  DOUBLE[] NOT NULL,   -- of each feature's cosine distance
        updated  DOUBLE NOT NULL
    );
    CREATE TABLE judgements (
        name     VARCHAR NOT NULL,
        position BIGINT NOT NULL,
        one      BIGINT NOT NULL,     -- two pictures
        other    BIGINT NOT NULL,
        level    DOUBLE NOT NULL,     -- higher is more alike
        imported BOOLEAN NOT NULL     -- from a table, and so on its scale; otherwise 1 to 5
    );
    CREATE TABLE sorters (
        name    VARCHAR NOT NULL,
        folder  BLOB NOT NULL,        -- where its labels were given
        classes VARCHAR[] NOT NULL,   -- those that were named, in the order of their keys
        updated DOUBLE NOT NULL
    );
    CREATE TABLE labels (
        name    VARCHAR NOT NULL,
        step    BIGINT NOT NULL,      -- the labels of one step are undone together
        kind    VARCHAR NOT NULL,     -- given, imported or audited
        picture BIGINT NOT NULL,
        label   VARCHAR NOT NULL      -- '' takes one back
    );
    CREATE VIEW ratings AS
        SELECT session, picture, last(rating ORDER BY step, position) AS rating,
            min(step::BIGINT << 32 | position) AS moment
        FROM events WHERE kind IN ('example', 'rated')
        GROUP BY session, picture;
    """,
)
