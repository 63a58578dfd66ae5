package dev.tidemark.internal.connector.duckdb;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.tidemark.api.TidemarkException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One operation's connection. Its temporary tables, and a transaction left open, end with it. */
final class DuckSession implements AutoCloseable {
    interface Work<T> {
        T run(DuckSession session) throws SQLException;
    }

    interface Steps {
        void run(DuckSession session) throws SQLException;
    }

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Definitions definitions;
    private volatile @Nullable Statement current;
    private volatile boolean stopped;

    DuckSession(Connection connection, Definitions definitions) {
        this.connection = connection;
        this.definitions = definitions;
    }

    Definitions definitions() {
        return definitions;
    }

    /** For a statement that makes, changes or drops a table. */
    void define(String sql) throws SQLException {
        definitions.forget();
        execute(sql);
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = start()) {
            statement.execute(sql);
        }
    }

    long update(String sql) throws SQLException {
        try (Statement statement = start()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    <T> List<T> select(String sql, RowReader<T> reader) throws SQLException {
        try (Statement statement = start();
                ResultSet result = statement.executeQuery(sql)) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        }
    }

    /** Hands over the rows as they are fetched. */
    <R, T> T stream(String sql, RowReader<R> reader, Function<Iterator<R>, T> consumer) throws SQLException {
        try (Statement statement = start();
                ResultSet result = statement.executeQuery(sql)) {
            return consumer.apply(new AbstractIterator<>() {
                @Override
                protected @Nullable R computeNext() {
                    try {
                        boolean more = result.next();
                        if (stopped) {
                            throw TidemarkException.stopped();
                        }
                        return more ? reader.read(result) : endOfData();
                    } catch (SQLException e) {
                        throw new UncheckedExecutionException(e);
                    }
                }
            });
        } catch (UncheckedExecutionException e) {
            Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), SQLException.class);
            throw e;
        }
    }

    /** Native code does not notice an interrupt, so the work gets a thread of its own and this one cancels it. */
    <T> T interruptibly(Work<T> work) throws SQLException {
        FutureTask<T> task = new FutureTask<>(() -> work.run(this));
        Thread thread = new Thread(task, "tidemark-duckdb");
        thread.setDaemon(true);
        thread.start();
        try {
            return await(task);
        } catch (ExecutionException e) {
            if (stopped) {
                throw TidemarkException.stopped();
            } else if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } finally {
            if (stopped) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private <T> T await(FutureTask<T> task) throws ExecutionException, SQLException {
        while (true) {
            try {
                return task.get(50, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                stopped = true;
            } catch (TimeoutException e) {
                // Again and again, because a cancel that arrives between two statements is lost.
                Statement statement = current;
                if (stopped && statement != null) {
                    statement.cancel();
                }
            }
        }
    }

    private Statement start() throws SQLException {
        if (stopped) {
            throw TidemarkException.stopped();
        }
        Statement statement = connection.createStatement();
        current = statement;
        return statement;
    }
}
