<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder class="ch.qos.logback.classic.encoder.JsonEncoder">
      <withFormattedMessage>true</withFormattedMessage>
      <withMessage>false</withMessage>
      <withArguments>false</withArguments>
      <withContext>false</withContext>
      <withSequenceNumber>false</withSequenceNumber>
    </encoder>
  </appender>
  <logger name="io.javaoperatorsdk" level="WARN"/>
  <root level="INFO">
    <appender-ref ref="out"/>
  </root>
</configuration>
