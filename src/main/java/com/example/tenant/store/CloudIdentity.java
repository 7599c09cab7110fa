package com.example.tenant.store;

import com.azure.core.credential.TokenCredential;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/** This process's own identity in each cloud. It is used only for a store that is configured without keys. */
public interface CloudIdentity {
    AwsCredentialsProvider aws();

    TokenCredential azure();

    Credentials google() throws IOException;

    /** Each SDK's default credentials. They are cached, so that a token is reused until it expires. */
    final class Ambient implements CloudIdentity {
        private @Nullable AwsCredentialsProvider aws;
        private @Nullable TokenCredential azure;

        @Override
        @SuppressWarnings("UnnecessaryMethodReference") // It hides close(), which the first client to end would call.
        public synchronized AwsCredentialsProvider aws() {
            if (aws == null) {

                aws = DefaultCredentialsProvider.builder().build()::resolveCredentials;
            }
            return aws;
        }

        @Override
        public synchronized TokenCredential azure() {
            if (azure == null) {
                azure = new DefaultAzureCredentialBuilder().build();
            }
            return azure;
        }

        @Override
        public Credentials google() throws IOException {
            return GoogleCredentials.getApplicationDefault().createScoped(GoogleBucket.SCOPE);
        }
    }
}
