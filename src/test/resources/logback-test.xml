<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>${testLog:-target/tests.log}</file>
    <append>false</append>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.javaoperatorsdk" level="WARN"/>
  <root level="INFO">
    <appender-ref ref="file"/>
  </root>
</configuration>
