package com.example.tenant.rig;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.example.tenant.store.CloudIdentity;
import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** Stands in for a service account's identity, so that no test asks a cloud's metadata service. */
public final class FixedIdentity implements CloudIdentity {
    public final AtomicInteger asked = new AtomicInteger();

    @Override
    public AwsCredentialsProvider aws() {
        asked.incrementAndGet();
        return () -> AwsBasicCredentials.create(Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY);
    }

    @Override
    public TokenCredential azure() {
        asked.incrementAndGet();
        return request -> Mono.just(new AccessToken(
                Platform.Bucket.SECRET_KEY, OffsetDateTime.now(ZoneOffset.UTC).plusHours(1)));
    }

    @Override
    public Credentials google() {
        asked.incrementAndGet();
        return GoogleCredentials.create(new com.google.auth.oauth2.AccessToken(Platform.Bucket.SECRET_KEY, null));
    }
}
