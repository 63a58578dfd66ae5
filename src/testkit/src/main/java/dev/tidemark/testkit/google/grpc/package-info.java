/** What the Storage Read and Write APIs share: their port, routing headers, faults and statuses. */
package dev.tidemark.testkit.google.grpc;
