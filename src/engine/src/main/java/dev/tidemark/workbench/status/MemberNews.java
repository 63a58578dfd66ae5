package dev.tidemark.workbench.status;

import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.MemberCode;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.notices.Notice;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes on what each refresh of a file's members has found, whoever asked for it. */
public record MemberNews(Subjects subjects, Logbooks books, Monitor monitor) implements Members.Observer {
    private static final Logger LOG = LoggerFactory.getLogger(MemberNews.class);

    /** A member that collides is left out, since it fails, which is told. */
    private static final Map<String, Notice.Topic> TOPICS = Map.of(
            MemberCode.MEMBER_ADDED.id(), Notice.Topic.NEW_MEMBER,
            MemberCode.MEMBER_RETURNED.id(), Notice.Topic.NEW_MEMBER,
            MemberCode.MEMBER_HELD.id(), Notice.Topic.HELD,
            MemberCode.MEMBER_VANISHED.id(), Notice.Topic.VANISHED);

    @Override
    public void refreshed(ExportRef file, Lineup lineup) {
        Map<Warning, Notice.Topic> news = new LinkedHashMap<>();
        lineup.news().forEach(warning -> news.compute(warning, (key, none) -> TOPICS.get(key.code())));
        monitor.refreshed(subjects.of(file), news, warning -> LOG.warn("{}", warning.message()));
    }

    @Override
    public void forgotten(ExportRef file) {
        books.drop(subjects.of(file));
    }

    @Override
    public void failed(ExportRef file, TidemarkException failure) {
        monitor.failed(subjects.of(file), PastRun.Kind.RUN, failure, event -> {
            if (event instanceof RunEvent.Warned warned) {
                LOG.warn("{}", warned.message());
            }
        });
    }
}
