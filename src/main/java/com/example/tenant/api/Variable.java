package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;

/** An environment variable of the backup sidecar. */
public record Variable(
        @JsonPropertyDescription("The variable's name.")
        @Required
        @Text(Form.VARIABLE)
        @ValidationRule(
                value = "!self.matches('" + RESERVED + "')",
                message =
                        "this variable would change where backups go, or which credentials they use: write that in objectStore")
        String name,

        @JsonPropertyDescription("Its value. It is stored in plain text, so do not put a secret here.")
        @Required
        @Text(Form.LONG)
        String value) {

    /** With one of these, backups could go elsewhere than their archive says. */
    public static final String RESERVED = "^(AWS_ENDPOINT_URL.*|AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN)"
            + "|AWS_(CONFIG_FILE|PROFILE)|AZURE_STORAGE_.*|GOOGLE_APPLICATION_CREDENTIALS|STORAGE_EMULATOR_HOST"
            + "|CUSTOM_CNPG_.*|NAMESPACE|CLUSTER_NAME|POD_NAME|PGDATA|SPOOL_DIRECTORY)$";
}
