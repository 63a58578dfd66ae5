# The exports, and the Tidemark that wrote this file.
FROM eclipse-temurin:17-jre
COPY lib /opt/tidemark/lib
COPY --chown=1000:1000 home /opt/tidemark/home
ENV TIDEMARK_HOME=/opt/tidemark/home MALLOC_ARENA_MAX=2
USER 1000
# The heap leaves half of the container's memory to Java itself and to temporary files, which Cloud Run holds in memory.
ENTRYPOINT ["java", "-XX:+UseSerialGC", "-Xmx{{heap}}m", "-cp", "/opt/tidemark/lib:/opt/tidemark/lib/*", "dev.tidemark.cli.Main", "--log", "json", "--json"]
CMD {{command}}
