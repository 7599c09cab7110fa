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
  <!-- The SDKs of the stores log whole requests and answers. Their faults reach the status, without secrets. -->
  <logger name="com.azure" level="OFF"/>
  <logger name="software.amazon.awssdk" level="OFF"/>
  <root level="INFO">
    <appender-ref ref="out"/>
  </root>
</configuration>
